apiVersion: 1
providers:
  - {name: Lakeviews, folder: Lakeviews, type: file, options: {path: $LAKEVIEWS_DASHBOARDS}}
