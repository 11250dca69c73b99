defaults: {tagger: {}}
