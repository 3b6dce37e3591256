server: go run ./stages/hone serve --dir .hone/deployment
generator: go run ./stages/hone stage generator --join .hone/deployment/join.json
modeler: go run ./stages/hone stage modeler --join .hone/deployment/join.json
selector: go run ./stages/hone stage selector --join .hone/deployment/join.json
statistician: go run ./stages/hone stage statistician --join .hone/deployment/join.json
compiler: go run ./stages/hone stage compiler --join .hone/deployment/join.json
runner: go run ./stages/hone stage runner --join .hone/deployment/join.json
