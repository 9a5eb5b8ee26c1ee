"""Recording a race, saving it, playing it back and exporting its telemetry."""
