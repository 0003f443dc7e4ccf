"""Write results as timelines, subtitles, tables and reports."""
