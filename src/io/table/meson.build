table_sources = files('csv_fields.c', 'csv_layout.c', 'csv_read.c', 'csv_roles.c', 'csv_sample.c',
  'csv_write.c', 'formats.c', 'npy.c', 'npy_header.c', 'table.c')
