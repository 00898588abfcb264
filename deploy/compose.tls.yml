# Opens the farm to people and agents on other hosts, over TLS:
#   docker compose -f docker-compose.yml -f deploy/compose.tls.yml up --detach

x-certificate: &certificate
  volumes: ["${PQFARM_TLS_FOLDER:?name the folder of certificate.pem and key.pem}:/etc/pqfarm/tls:ro"]
  group_add: ["${PQFARM_TLS_GID:?name the number of a group that may read key.pem}"]

services:
  redis:
    <<: *certificate
    command:
      [--port, "6379", --tls-port, "6380", --tls-auth-clients, "no",
       --tls-cert-file, /etc/pqfarm/tls/certificate.pem, --tls-key-file, /etc/pqfarm/tls/key.pem]
    ports: ["6380:6380"]

  orchestrator:
    <<: *certificate
    command:
      [python, -m, pqfarm_orchestrator, serve, --host, 0.0.0.0, --port, "8000", --tls-port, "8443",
       --certificate, /etc/pqfarm/tls/certificate.pem, --key, /etc/pqfarm/tls/key.pem]
    ports: ["443:8443"]

  # It speaks one protocol, so its loopback port has TLS too.
  grafana:
    <<: *certificate
    environment:
      GF_SERVER_PROTOCOL: https
      GF_SERVER_CERT_FILE: /etc/pqfarm/tls/certificate.pem
      GF_SERVER_CERT_KEY: /etc/pqfarm/tls/key.pem
      GF_SERVER_ROOT_URL: ${GRAFANA_URL:-https://localhost:3443}
      GF_SECURITY_COOKIE_SECURE: "true"
    ports: ["3443:3000"]
    healthcheck:
      # The certificate is for the farm's name, not for this address.
      test: [CMD, wget, -q, -O, /dev/null, --no-check-certificate, "https://127.0.0.1:3000/api/health"]
