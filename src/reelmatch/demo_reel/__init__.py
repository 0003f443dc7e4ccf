"""Both jobs on a short reel made from public-domain photographs."""
