"""Whatever produces controls or improves them: genome, driver, racecraft, fitness, GA and training runs."""
