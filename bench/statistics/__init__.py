"""From predictions to AUCs, their uncertainty, and a verdict on which pipeline is best."""
