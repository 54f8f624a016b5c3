global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - rules.yml

scrape_configs:
  - job_name: lakeviews
    metrics_path: /q/metrics
    authorization:
      # A copy of the file read-token in the server's home, beside this file.
      credentials_file: read-token
    static_configs:
      # With separate services, list each process. Every metric of a view comes from one service only.
      - targets: ["127.0.0.1:8080"]
