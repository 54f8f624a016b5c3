global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - rules.yml

scrape_configs:
  - job_name: lakeviews
    metrics_path: /q/metrics
    authorization:
      credentials_file: /prometheus/read-token
    dns_sd_configs:
      - {names: [catalog, worker, detector, reporter], type: A, port: 8080}
