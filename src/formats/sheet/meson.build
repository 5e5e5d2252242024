sheet_sources = files('jpeg.c', 'links.c', 'page.c', 'sheet.c', 'tiles.c', 'webp.c')

page_sources = {'page_body': 'page.html', 'page_style': 'page.css', 'page_script': 'page.js'}
foreach symbol, source : page_sources
  sheet_sources += custom_target(symbol, output: symbol + '.c', input: source,
    command: [embed, symbol, '@OUTPUT@', '@INPUT@'])
endforeach
