table_sources = files('columns.c', 'csv_cells.c', 'csv_fields.c', 'csv_layout.c', 'csv_read.c',
  'csv_tally.c', 'csv_write.c', 'formats.c', 'npy.c', 'npy_header.c', 'survey.c', 'table.c')
