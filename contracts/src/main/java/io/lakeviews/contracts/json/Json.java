package io.lakeviews.contracts.json;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;

/** The JSON form of everything that is sent or stored. Unknown fields are ignored, since fields are only ever added. */
public final class Json {
    private static final ObjectMapper MAPPER = configure(new ObjectMapper());

    private static final ObjectMapper WITHOUT_DATA =
            configure(new ObjectMapper()).registerModule(new SimpleModule().setSerializerModifier(new HidingData()));

    private Json() {}

    /** Not for the engine, whose class loader has a Jackson of its own. */
    public static ObjectMapper configure(ObjectMapper mapper) {
        return mapper.registerModule(new JavaTimeModule())
                .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
                .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);
    }

    public static String write(Object value) {
        return write(MAPPER, value);
    }

    /** For anyone but an admin. Each part that {@link MayShowData}, at any depth, is written without it. */
    public static String writeWithoutData(Object value) {
        return write(WITHOUT_DATA, value);
    }

    private static String write(ObjectMapper mapper, Object value) {
        try {
            return mapper.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("Cannot write a " + value.getClass().getSimpleName(), e);
        }
    }

    /** Throws {@link IllegalArgumentException} if the text is not such a value. */
    public static <T> T read(String text, Class<T> type) {
        try {
            T value = MAPPER.readValue(text, type);
            if (value == null) {
                throw new IllegalArgumentException("Not a " + type.getSimpleName() + ": null");
            }
            return value;
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("Not a " + type.getSimpleName() + ": " + e.getOriginalMessage(), e);
        }
    }
}
