package io.lakeviews.support.http;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import java.net.URI;
import java.util.Optional;

/** An OpenID Connect provider whose access tokens are accepted beside the server's own two. */
@ConfigMapping(prefix = "mlv.oidc")
public interface OidcConfig {
    /** The `iss` of the provider's tokens. Setting it turns OIDC on. */
    Optional<String> issuer();

    /** The `jwks_uri` of the provider's discovery document. */
    Optional<URI> keys();

    /** The `aud` that a token must have. */
    @WithDefault("lakeviews")
    String audience();

    /** The claim that lists roles, with slashes into nested claims. */
    @WithDefault("roles")
    String rolesClaim();

    /** The role that may do everything. */
    @WithDefault("lakeviews-admin")
    String adminRole();

    /** The role that may use `GET` routes. */
    @WithDefault("lakeviews-reader")
    String readerRole();
}
