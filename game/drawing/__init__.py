"""Drawing that reads state and changes none: camera, HUD, overlay and figures."""
