packages:
  - packages/*
  - plugins/*
engineStrict: true
# No dependency needs its install script, and the root's `prepare` itself runs an install.
ignoreScripts: true
