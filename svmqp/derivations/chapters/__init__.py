"""One module a chapter, each holding a CHAPTER."""
