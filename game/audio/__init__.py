"""All sound, synthesised as the game runs. It only reads state.

The game calls `audio.Audio`. See docs/maintaining/sound.md.
"""
