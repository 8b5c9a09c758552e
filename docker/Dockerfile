# hyperred itself: the Prefect server, the runner and training all use this image.
FROM python:3.11-slim

ENV PIP_NO_CACHE_DIR=1 PIP_CONSTRAINT=/src/constraints.txt PYTHONUNBUFFERED=1
COPY . /src
RUN pip install '/src[train,dask]' && python -m spacy download en_core_web_sm

RUN useradd --create-home --uid 1000 hyperred
USER hyperred
WORKDIR /home/hyperred
CMD ["hyperred", "--help"]
