"""What the report says: each function yields the paragraphs, charts and tables of a section."""
