"""Speaker normalization, and what the tongue says of each phone."""
