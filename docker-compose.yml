# The paper's services beside Prefect. docs/services.md explains their use, and the variables that a .env file can set.
name: hyperred

x-hyperred: &hyperred
  build: {context: ., dockerfile: docker/Dockerfile}
  init: true

x-in-the-data-folder: &in-the-data-folder
  user: "${HOST_UID:-1000}:${HOST_GID:-1000}"
  working_dir: /data

x-environment: &environment
  DO_NOT_TRACK: "1"
  HOME: /data # so that downloaded encoders outlive the container
  USER: hyperred

x-data: &data "${HYPERRED_DATA:-./data}:/data"

x-polling: &polling {interval: 10s, timeout: 10s, retries: 6}

services:
  prefect:
    <<: *hyperred
    command: [uvicorn, "hyperred.flows.app:create_app", --factory, --host, 0.0.0.0, --port, "4200", --log-level, warning]
    environment:
      DO_NOT_TRACK: "1"
      PREFECT_SERVER_ANALYTICS_ENABLED: "false"
      PREFECT_SERVER_UI_API_URL: /api
      PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT: "false"
      PREFECT_SERVER_UI_STATIC_DIRECTORY: /tmp/prefect-ui # the default is writable by root alone
    ports: ["127.0.0.1:4200:4200"]
    volumes: ["prefect:/home/hyperred"]
    mem_limit: 2g
    restart: unless-stopped
    healthcheck:
      <<: *polling
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:4200/api/health')"]
      start_period: 3m

  runner:
    <<: [*hyperred, *in-the-data-folder]
    command: [python, -P, -m, hyperred.flows.server]
    environment:
      <<: *environment
      HYPERRED_DEFAULTS: /etc/hyperred.toml
      PREFECT_API_URL: http://prefect:4200/api
      PREFECT_PLUGINS_ENABLED: "true"
      PREFECT_RUNNER_SERVER_ENABLE: "true"
      PREFECT_RUNNER_SERVER_HOST: 127.0.0.1
    volumes: [*data, "./docker/defaults.toml:/etc/hyperred.toml:ro"]
    mem_limit: ${RUNNER_MEMORY:-12g}
    restart: unless-stopped
    depends_on:
      data-folder: {condition: service_completed_successfully}
      prefect: {condition: service_healthy}
      spotlight: {condition: service_healthy}
      corenlp: {condition: service_healthy}
    healthcheck:
      <<: *polling
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8080/health')"]
      start_period: 2m

  # Docker makes a missing folder as root. This hands a new, empty one to the user who will write there.
  data-folder:
    image: python:3.11-slim
    command: [find, /data, -maxdepth, "0", -user, root, -empty, -exec, chown, "${HOST_UID:-1000}:${HOST_GID:-1000}", "{}", +]
    volumes: [*data]

  spotlight-model:
    image: python:3.11-slim
    command:
      - python
      - /spotlight_model.py
      - ${SPOTLIGHT_MODEL_URL:-https://databus.dbpedia.org/dbpedia/spotlight/spotlight-model/2022.03.01/spotlight-model_lang=en.tar.gz}
      - /models
    volumes: ["spotlight-models:/models", "./docker/spotlight_model.py:/spotlight_model.py:ro"]
    restart: "no"

  spotlight:
    image: dbpedia/dbpedia-spotlight
    platform: linux/amd64
    command: [spotlight.sh, en]
    init: true
    ports: ["127.0.0.1:2222:80"]
    volumes: ["spotlight-models:/opt/spotlight/models:ro"]
    mem_limit: 16g # its script sets a heap of 15 GB
    restart: on-failure:2
    depends_on:
      spotlight-model: {condition: service_completed_successfully}
    healthcheck:
      <<: *polling
      test: [CMD, curl, --fail, --silent, --header, "Accept: application/json", --data, text=Berlin, "http://127.0.0.1/rest/annotate"]
      start_period: 15m

  corenlp:
    build: docker/corenlp
    init: true
    ports: ["127.0.0.1:9000:9000"]
    mem_limit: 8g # its script sets a heap of 6 GB
    restart: on-failure:2
    healthcheck:
      <<: *polling
      test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/9000"] # the port opens once the models are loaded
      start_period: 5m

  train:
    <<: [*hyperred, *in-the-data-folder]
    profiles: [gpu]
    entrypoint: [cubere, train]
    command: [out/sample/dataset, --out, out/sample-model]
    environment: *environment
    volumes: [*data]
    shm_size: 2g
    depends_on:
      data-folder: {condition: service_completed_successfully}
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: all, capabilities: [gpu]}]

volumes:
  prefect:
  spotlight-models:
