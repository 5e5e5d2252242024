# Sheets as JPEG, WebP and a page.
