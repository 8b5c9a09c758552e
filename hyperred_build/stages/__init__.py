"""The stages of a build. `hyperred_build.pipeline` puts them in order."""
