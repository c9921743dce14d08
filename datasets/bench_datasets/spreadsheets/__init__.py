"""CSV files and workbooks to text, numbers and the roles of their columns."""
