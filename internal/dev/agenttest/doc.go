// Package agenttest runs real coding agents against safegh's installer and hook.
//
// Each agent gets a scratch home, a scripted model API and a fake GitHub, in a
// network namespace that has only loopback. The tests are behind the build tag
// "agents" because they need Linux and the packages that package.json pins:
//
//	make test-agents
//	make test-agents AGENT=codex
package agenttest
