# Each project has its versions, oldest first. Quote those that look like numbers.
#   repository  where to clone it from; needed when the versions are git revisions
#   shards      how many jobs share its pairs; default 1
#   options     more arguments for `suitescope evolve`
#   mutate      also run `suitescope mutate`, with its own `version` (default: the last), `shards` and `options`
projects:
  commons-cli:
    versions:
      - mvn:commons-cli:commons-cli:1.3.1
      - mvn:commons-cli:commons-cli:1.4
      - mvn:commons-cli:commons-cli:1.5.0
    shards: 2
    # Its tests compare URLs, which would look up hosts.
    options: [--jvm-arg=-Djdk.net.hosts.file=/dev/null]
    mutate:
      shards: 2
      options: [--jvm-arg=-Djdk.net.hosts.file=/dev/null]
  # gson:
  #   repository: https://github.com/google/gson.git
  #   versions: ["1.1", "1.2"]
  #   options: [--java-home, /usr/lib/jvm/java-8-openjdk-amd64]
