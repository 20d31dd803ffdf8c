package fakegithub

import "strings"

// The hosts that the server answers for. All show the same world.
const (
	Host           = "github.com"
	TenantHost     = "acme.ghe.com"
	EnterpriseHost = "ghes.example.com" // has an older GraphQL schema

	// storageHost is where downloads are redirected. It needs no token.
	storageHost = "release-assets.githubusercontent.com"
)

// A site is one GitHub installation, with the prefixes of its URLs.
type site struct{ host, api, uploads string }

var (
	dotCom     = site{host: Host, api: "https://api." + Host, uploads: "https://uploads." + Host}
	tenant     = site{host: TenantHost, api: "https://api." + TenantHost, uploads: "https://uploads." + TenantHost}
	enterprise = site{
		host:    EnterpriseHost,
		api:     "https://" + EnterpriseHost + "/api/v3",
		uploads: "https://" + EnterpriseHost + "/api/uploads",
	}
)

type service int

const (
	elsewhere service = iota
	restAPI
	graphQLAPI
	uploadAPI
	storage
)

// locate says which service a request is for, and its path within that service.
func locate(host, path string) (site, service, string) {
	host = strings.TrimSuffix(strings.ToLower(host), ":443")
	for _, at := range []site{dotCom, tenant, enterprise} {
		switch {
		case host == "uploads."+at.host:
			return at, uploadAPI, path
		case host == "api."+at.host && at != enterprise && path == "/graphql":
			return at, graphQLAPI, path
		case host == "api."+at.host && at != enterprise:
			return at, restAPI, path
		}
	}
	if host == EnterpriseHost {
		if path == "/api/graphql" {
			return enterprise, graphQLAPI, path
		}
		if rest, ok := strings.CutPrefix(path, "/api/v3"); ok {
			return enterprise, restAPI, rest
		}
		if rest, ok := strings.CutPrefix(path, "/api/uploads"); ok {
			return enterprise, uploadAPI, rest
		}
	}
	if host == storageHost {
		return dotCom, storage, path
	}
	return dotCom, elsewhere, path
}
