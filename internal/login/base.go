package login

import (
	"fmt"

	"github.com/cli/go-gh/v2/pkg/auth"

	"github.com/safegh/safegh/internal/checkout"
	"github.com/safegh/safegh/internal/repo"
)

// BaseRepo returns the repository that gh would act on: the one that is named, or else the checkout's.
func BaseRepo(named string, open func() (*checkout.Checkout, error)) (repo.Name, error) {
	host, source := auth.DefaultHost()
	if named != "" {
		return repo.Parse(named, host)
	}
	hosts := []string{repo.NormalizeHost(host)}
	if source != "GH_HOST" {
		hosts = append(hosts, repo.PublicHost)
		for _, site := range Sites() {
			hosts = append(hosts, string(site))
		}
	}
	c, err := open()
	var name repo.Name
	if err == nil {
		name, err = c.DefaultRepo(hosts)
	}
	if err != nil {
		return name, fmt.Errorf("no repository is named with -R, and none can be taken from here: %w", err)
	}
	return name, nil
}
