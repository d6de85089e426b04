"""`starter`: a small working player for a student to build on."""
