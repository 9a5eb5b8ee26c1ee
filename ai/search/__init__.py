"""The methods that propose genomes and learn from their trials. None of them drives a car."""
