package connect

import "github.com/safegh/safegh/internal/login"

// GitHosts returns the hosts on which a site serves git.
func GitHosts(site login.Site) []string { return gitHosts(site) }

// GitSpellings returns the ways in which the address of a repository on host starts.
func GitSpellings(host string) []string { return spellings(host) }
