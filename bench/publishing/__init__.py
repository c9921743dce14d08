"""Tell the console, the output folder and MLflow what a study found."""
