"""What the benchmarks do inside a site, through `Site.call`. These modules need Django to be set up."""
