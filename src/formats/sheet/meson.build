sheet_sources = []
