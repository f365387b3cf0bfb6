# Contacts between convex hulls.
PACKAGES += ccd
