package io.lakeviews.contracts.json;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.util.StdConverter;

/** Makes a mapper write each {@link MayShowData} without its data. */
final class HidingData extends BeanSerializerModifier {
    private static final long serialVersionUID = 1L;

    @Override
    public JsonSerializer<?> modifySerializer(
            SerializationConfig config, BeanDescription bean, JsonSerializer<?> plain) {
        if (!MayShowData.class.isAssignableFrom(bean.getBeanClass())) {
            return plain;
        }
        return new StdDelegatingSerializer(
                new StdConverter<Object, Object>() {
                    @Override
                    public Object convert(Object value) {
                        return ((MayShowData) value).withoutData();
                    }
                },
                bean.getType(),
                plain);
    }
}
