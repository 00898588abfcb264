# A whole farm. Run scripts/compose-secrets once, then `docker compose up --detach --build`.
# It needs Compose 2.15 or later. docs/guide/running-a-lab.md has the rest.

x-hardened: &hardened
  restart: unless-stopped
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-farm: &farm
  PQFARM_DATABASE_URL: postgresql://pqfarm:${POSTGRES_PASSWORD:?run scripts/compose-secrets}@postgres:5432/pqfarm
  PQFARM_REDIS_URL: redis://:${REDIS_PASSWORD:?run scripts/compose-secrets}@redis:6379
  PQFARM_PUBLIC_URL: ${PQFARM_PUBLIC_URL:-}
  PQFARM_AGENT_REDIS_URL: ${PQFARM_AGENT_REDIS_URL:-}
  PQFARM_NIGHTLY_AT: ${PQFARM_NIGHTLY_AT:-}
  PQFARM_NIGHTLY_HOURS: ${PQFARM_NIGHTLY_HOURS:-}
  PQFARM_NIGHTLY_WEBHOOK: ${PQFARM_NIGHTLY_WEBHOOK:-}
  PQFARM_WEBHOOK_PRIVATE_HOSTS: ${PQFARM_WEBHOOK_PRIVATE_HOSTS:-}
  PQFARM_KEEP_LOGS_DAYS: ${PQFARM_KEEP_LOGS_DAYS:-}
  PQFARM_KEEP_ARTIFACTS_DAYS: ${PQFARM_KEEP_ARTIFACTS_DAYS:-}

x-orchestrator: &orchestrator
  <<: *hardened
  build: {context: ., dockerfile: deploy/Dockerfile, target: orchestrator}
  user: "1000:1000"
  read_only: true
  tmpfs: [/tmp]
  environment: *farm
  networks: [record, agents]
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-agent: &agent
  <<: *hardened
  build: {context: ., dockerfile: deploy/Dockerfile, target: agent}
  user: "1000:1000"
  # What bubblewrap needs in order to make namespaces without any capability.
  security_opt:
    - no-new-privileges:true
    - seccomp=./deploy/seccomp.json
    - apparmor=unconfined
    - systempaths=unconfined
  environment:
    PQFARM_URL: http://orchestrator:8000
    PQFARM_TOKEN: ${PQFARM_AGENT_TOKEN:?run scripts/compose-secrets}
  networks: [agents]
  volumes: ["builds:/var/cache/pqfarm"]
  stop_grace_period: 30s
  depends_on:
    orchestrator: {condition: service_healthy}
  healthcheck:
    test: [CMD, bwrap, --unshare-all, --ro-bind, /, /, --proc, /proc, "true"]
    interval: 60s

services:
  postgres:
    <<: *hardened
    image: postgres:15.13-bookworm
    user: postgres
    environment:
      POSTGRES_USER: pqfarm
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run scripts/compose-secrets}
      POSTGRES_INITDB_ARGS: --locale=C --encoding=UTF8
    shm_size: 256mb
    networks: [record]
    volumes: ["record:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that first fills the volume listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=pqfarm]
      interval: 5s
      retries: 12

  # It holds only hints, so it has no volume.
  redis:
    <<: *hardened
    image: redis:7.0.15-bookworm
    user: redis
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?run scripts/compose-secrets}
    # The password goes by standard input, as every user of the host can read a command line.
    entrypoint:
      - sh
      - -c
      - |
        exec redis-server - --save '' "$$@" <<END
        requirepass $$REDISCLI_AUTH
        END
      - redis
    command: [--port, "6379"]
    networks: [agents]
    healthcheck:
      test: [CMD-SHELL, "redis-cli -p 6379 ping | grep PONG"]
      interval: 5s

  migrate:
    <<: *orchestrator
    restart: "no"
    command: [python, -m, pqfarm_orchestrator, migrate]
    environment:
      <<: *farm
      PQFARM_AGENT_TOKEN: ${PQFARM_AGENT_TOKEN:?run scripts/compose-secrets}
      PQFARM_GRAFANA_PUBLIC_PASSWORD: ${PQFARM_GRAFANA_PUBLIC_PASSWORD:?run scripts/compose-secrets}
      PQFARM_GRAFANA_PRIVATE_PASSWORD: ${PQFARM_GRAFANA_PRIVATE_PASSWORD:-}
    depends_on:
      postgres: {condition: service_healthy}

  orchestrator:
    <<: *orchestrator
    command: [python, -m, pqfarm_orchestrator, serve, --host, 0.0.0.0, --port, "8000"]
    environment:
      <<: *farm
      FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-127.0.0.1}
      PQFARM_OIDC_ISSUER: ${PQFARM_OIDC_ISSUER:-}
      PQFARM_OIDC_CLIENT_ID: ${PQFARM_OIDC_CLIENT_ID:-}
      PQFARM_OIDC_CLIENT_SECRET: ${PQFARM_OIDC_CLIENT_SECRET:-}
      PQFARM_OIDC_NAME: ${PQFARM_OIDC_NAME:-}
      PQFARM_GITHUB_CLIENT_ID: ${PQFARM_GITHUB_CLIENT_ID:-}
      PQFARM_GITHUB_CLIENT_SECRET: ${PQFARM_GITHUB_CLIENT_SECRET:-}
      PQFARM_GITHUB_URL: ${PQFARM_GITHUB_URL:-}
      PQFARM_QUOTA_JOBS: ${PQFARM_QUOTA_JOBS:-}
      PQFARM_QUOTA_MIB: ${PQFARM_QUOTA_MIB:-}
      PQFARM_GUEST_QUOTA_JOBS: ${PQFARM_GUEST_QUOTA_JOBS:-}
      PQFARM_GUEST_QUOTA_MIB: ${PQFARM_GUEST_QUOTA_MIB:-}
    ports: ["127.0.0.1:${PQFARM_PORT:-8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      start_period: 30s

  scheduler:
    <<: *orchestrator
    command: [python, -m, pqfarm_orchestrator, beat, --heartbeat, /tmp/heartbeat]
    healthcheck:
      test: [CMD-SHELL, "find /tmp/heartbeat -mmin -2 | grep ."]
      interval: 30s
      start_period: 60s

  grafana:
    <<: *hardened
    image: grafana/grafana:13.2.3
    user: "472"
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_ADMIN_PASSWORD:?run scripts/compose-secrets}
      GF_PLUGINS_PREINSTALL_AUTO_UPDATE: "false"
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      PQFARM_GRAFANA_BOARDS: /etc/grafana/boards
      PQFARM_GRAFANA_DATABASE_HOST: postgres:5432
      PQFARM_GRAFANA_PUBLIC_PASSWORD: ${PQFARM_GRAFANA_PUBLIC_PASSWORD:?run scripts/compose-secrets}
      PQFARM_GRAFANA_PRIVATE_PASSWORD: ${PQFARM_GRAFANA_PRIVATE_PASSWORD:-}
    networks: [record]
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    volumes:
      - grafana:/var/lib/grafana
      - ./dashboards/provisioning:/etc/grafana/provisioning:ro
      - ./dashboards/boards:/etc/grafana/boards:ro
    depends_on:
      migrate: {condition: service_completed_successfully}
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]
      interval: 30s
      start_period: 60s

  # A board is named after its host, so these names must stay.
  agent-x86:
    <<: *agent
    hostname: compose-host
    command: [pqfarm, agent, --target, x86-64]

  agent-virtual:
    <<: *agent
    hostname: compose-virtual
    command: [pqfarm, agent, --target, virtual-stm32f4discovery, --target, virtual-nucleo-l4r5zi]

  agent-usb:
    <<: *agent
    profiles: [usb]
    hostname: compose-usb
    command: [pqfarm, agent, /etc/pqfarm/boards.toml]
    # Rules and mounts, since `devices` would miss a probe that is plugged in again.
    device_cgroup_rules: ["c 189:* rw", "c 166:* rw", "c 188:* rw"]
    group_add: ["${PROBE_GID:-46}"]
    volumes:
      - builds:/var/cache/pqfarm
      - ./boards.toml:/etc/pqfarm/boards.toml:ro
      - /dev/bus/usb:/dev/bus/usb
      - /dev:/host/dev:ro
      - /run/udev:/run/udev:ro

# An agent cannot reach the database.
networks:
  record:
  agents:

volumes:
  record:
  grafana:
  builds:
