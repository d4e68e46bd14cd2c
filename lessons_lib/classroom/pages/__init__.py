"""The course as a website: pages, slides and a front page that open from a folder."""
