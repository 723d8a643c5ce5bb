"""What knows no game: errors, typed fields, documents, specs, files and locks."""
