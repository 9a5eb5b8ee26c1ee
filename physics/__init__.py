"""Cars on a circuit: tyres, engine, suspension, aerodynamics, the pymunk world and lap timing."""
