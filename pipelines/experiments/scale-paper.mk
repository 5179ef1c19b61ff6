# SCALE=paper, the default, is settings.mk as it stands.
