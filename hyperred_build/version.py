"""The version of hyperred, which the wheel, `hyperred --version` and each dataset's recipe take from here."""

VERSION = "0.3.0"
