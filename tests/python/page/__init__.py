"""The page of `board`, in a real headless browser."""
