"""What a circuit is: its file format, geometry, surface and height maps, and the shipped circuits."""
