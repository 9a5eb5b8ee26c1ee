"""All sound, synthesised as the game runs. It only reads state. The game calls `audio.Audio`; see docs/sound.md."""
