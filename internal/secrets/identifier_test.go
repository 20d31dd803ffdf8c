package secrets

import "testing"

func TestIdentifiersAreToldFromSecrets(t *testing.T) {
	for variable, isSecret := range map[string]bool{
		"JIRA_KEY=PROJ-1234":            false,
		"BUILDKITE_STEP_KEY=unit-tests": false,
		"SSH_KEY=id_ed25519":            false,
		"IMAGE_PULL_SECRET=ghcr-pull":   false,
		"DATABASE_URL=postgres://widgets_test:widgets_test@localhost/widgets_test": false,
		"DB_PASSWORD=123456789012": false,
		"DB_PASSWORD=000000000000": false,
		"DB_PASSWORD=strengths":    false,

		"DEPLOY_KEY=9c1185a5c5e9fc54612808977ee8f548":      true,
		"LICENSE_KEY=0b7e1c2a-93d4-4f6b-8a11-5c0de2f7a9b3": true,
		"AWS_S3_KEY=kQ7wZp2LmX9vTb4N":                      true,
		"STRIPE_API_KEY=violet-kettle":                     true,
		"DB_PASSWORD=839201746502917":                      true,
		"DB_PASSWORD=qwhzkfmxpltrvbn":                      true,
		"PASS=kQ7wZp2LmX":                                  true,
		"APP_SECRETS=kQ7wZp2LmX":                           true,
	} {
		if got := len(InEnvironment([]string{variable})) > 0; got != isSecret {
			t.Errorf("%s: taken for a secret: %t", variable, got)
		}
	}
}
