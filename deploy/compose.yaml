# The bot and its Postgres. Settings go in deploy/.env: see docs/deployment.md.
name: outcome-review

services:
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    environment:
      OUTCOME_DATABASE_URL: postgres://outcome@postgres/outcome
      # Outside the URL, the password needs no escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    # For webhook mode, behind a proxy on this host that provides TLS:
    # ports: ["127.0.0.1:8080:8080"]
    volumes: [home:/data]
    tmpfs: [/tmp]
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    init: true
    restart: unless-stopped
    depends_on:
      postgres:
        condition: service_healthy
    logging: &rotated
      driver: local

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: outcome
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    # Loopback only. Laptops come in through an SSH tunnel.
    ports: ["127.0.0.1:5432:5432"]
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, outcome]
      interval: 5s
      retries: 12
    restart: unless-stopped
    logging: *rotated

volumes:
  home:
  postgres:
