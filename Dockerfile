# Not yet built: see docs/hosting.md.
FROM python:3.12-slim

# llama.cpp needs OpenMP, which the slim image lacks.
RUN apt-get update && apt-get install --yes --no-install-recommends libgomp1 && rm -r /var/lib/apt/lists/*
RUN useradd --create-home loopglass && mkdir /data /models && chown loopglass /data /models
COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt "/source[cluster]" && rm -r /source

USER loopglass
ENV LOOPGLASS_HOME=/data LOOPGLASS_MODELS=/models PYTHONUNBUFFERED=1
VOLUME /data /models
EXPOSE 8501
ENTRYPOINT ["loopglass"]
CMD ["--shared", "--no-browser", "--port", "8501"]
