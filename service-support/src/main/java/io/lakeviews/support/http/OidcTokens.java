package io.lakeviews.support.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakeviews.contracts.errors.CommonError;
import io.lakeviews.contracts.errors.LakeviewsException;
import io.lakeviews.contracts.json.Json;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import org.jose4j.jwk.HttpsJwks;
import org.jose4j.jwt.consumer.InvalidJwtException;
import org.jose4j.jwt.consumer.JwtConsumer;
import org.jose4j.jwt.consumer.JwtConsumerBuilder;
import org.jose4j.keys.resolvers.HttpsJwksVerificationKeyResolver;

/** Checks a provider's signed access tokens. A call may fetch the provider's keys. */
final class OidcTokens {
    private static final int CLOCK_SKEW_SECONDS = 30;

    private final OidcConfig config;
    private final JwtConsumer verifier;

    OidcTokens(OidcConfig config, String issuer) {
        this.config = config;
        URI keys = config.keys()
                .orElseThrow(() -> new LakeviewsException(
                        CommonError.INVALID_PROPERTY, "mlv.oidc.issuer also needs mlv.oidc.keys."));
        this.verifier = new JwtConsumerBuilder()
                .setVerificationKeyResolver(new HttpsJwksVerificationKeyResolver(new HttpsJwks(keys.toString())))
                .setExpectedIssuer(issuer)
                .setExpectedAudience(config.audience())
                .setRequireExpirationTime()
                .setRequireSubject()
                .setAllowedClockSkewInSeconds(CLOCK_SKEW_SECONDS)
                .build();
    }

    /** Empty if the token is not valid, or has neither role. */
    Optional<Caller> caller(String token) {
        try {
            JsonNode claims = Json.read(verifier.processToClaims(token).getRawJson(), JsonNode.class);
            List<String> roles = claims.at("/" + config.rolesClaim())
                    .valueStream()
                    .map(JsonNode::asText)
                    .toList();
            return Optional.of(new Caller("oidc:" + claims.path("sub").asText(), roles.contains(config.adminRole())))
                    .filter(caller -> caller.mayChange() || roles.contains(config.readerRole()));
        } catch (InvalidJwtException e) {
            // Its message holds the token.
            return Optional.empty();
        }
    }
}
