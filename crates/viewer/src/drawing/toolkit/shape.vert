#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
attribute vec4 normal;

uniform mat4 Model;
uniform mat4 Projection;

varying highp vec2 offset;
varying highp vec4 shape;
varying lowp vec4 colour;

void main() {
    gl_Position = Projection * Model * vec4(position, 1.0);
    offset = texcoord;
    shape = normal;
    colour = color0 / 255.0;
}
