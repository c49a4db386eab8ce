# From the repository's root: docker build --file deploy/Dockerfile --tag outcome-review .

FROM python:3.11-slim AS build
WORKDIR /src
COPY . .
RUN python -m venv /opt/outcome \
    && /opt/outcome/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim
RUN useradd --uid 10001 --user-group --create-home outcome \
    && install --directory --owner outcome --group outcome --mode 700 /data
COPY --from=build /opt/outcome /opt/outcome
ENV PATH=/opt/outcome/bin:$PATH \
    OUTCOME_HOME=/data \
    OUTCOME_WEBHOOK_HOST=0.0.0.0 \
    PYTHONUNBUFFERED=1
USER 10001:10001
WORKDIR /home/outcome
VOLUME /data
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s CMD ["outcome", "health"]
ENTRYPOINT ["outcome"]
CMD ["serve"]
